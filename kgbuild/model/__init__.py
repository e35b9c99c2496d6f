"""The joint tagger and linker. Only this package imports torch and transformers."""
