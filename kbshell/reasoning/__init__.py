"""What follows from some of the answers: early stops, reasons, doubts and the next question."""
