title: Agreement with R
