"""Annotations to an OWL 2 DL graph. `kgbuild.store.indexing` puts these parts together."""
