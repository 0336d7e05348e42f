"""The markup that figma_metadata prints and figma_build accepts, and the table of properties behind both."""
