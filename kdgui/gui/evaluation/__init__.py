"""How good each k and metric is: the evaluation behind the Evaluate panel, its chart and its confusion matrix."""
