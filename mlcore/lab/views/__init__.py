"""From a lab to the picture that a page shows. No widget is made here."""
