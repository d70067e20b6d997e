"""What the HTML pages share: rendering, and the frame, style and scripts of a check's report."""
