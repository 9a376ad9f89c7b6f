"""Arrays in, arrays out: no drawing, files or widgets."""
