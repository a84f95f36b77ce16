"""All that is settled before a model is fitted: the target, columns, split and checks."""
