"""What reruns, uploads and downloads claim of the memory, counted before they start."""
