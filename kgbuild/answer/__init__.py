"""True/false answers from a store: retrieval, SPARQL and a reader, joined in one verdict."""
