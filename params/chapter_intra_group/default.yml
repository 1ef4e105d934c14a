title: False positives within one group
