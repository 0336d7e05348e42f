"""figma_check: faults of layout, accessibility and design-system use, as functions of the design model."""
