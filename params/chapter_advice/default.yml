title: Is the advice any good?
