"""The lecturer's side of homework: writing an exercise, and marking what comes back."""
