"""Facts about a run that could keep it from learning. Only a trial shows whether one does."""
