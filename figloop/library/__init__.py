"""Components, styles and the team library."""
