"""What a picture is made of: panels, live values, markup and colours."""
