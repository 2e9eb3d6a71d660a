(module
  (memory 2)
  (table 10 externref)

  (func (export "grow_memory") (param i32) (result i32)
    (memory.grow (local.get 0)))

  (func (export "grow_table") (param i32) (result i32)
    (table.grow 0 (ref.null extern) (local.get 0))))
