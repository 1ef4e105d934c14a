"""From a user's counts to a recommendation. The wording and the charts are in the own_ notebooks."""
