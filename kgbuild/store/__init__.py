"""The store on disk: annotations in plain JSON, and a SPARQL index derived from them."""
