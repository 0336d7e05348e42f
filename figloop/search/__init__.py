"""Finding layers, and following what the person does."""
