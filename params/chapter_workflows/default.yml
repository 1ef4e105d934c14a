title: Today's workflows
