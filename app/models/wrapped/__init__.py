"""What the models from scikit-learn share."""
