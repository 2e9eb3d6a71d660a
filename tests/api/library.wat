;; One export of each kind, and a start that leaves two traces.
(module
  (memory (export "memory") 1 4)
  (table (export "table") 2 funcref)
  (global $starts (export "starts") (mut i32) (i32.const 0))
  (data (i32.const 0) "a")

  (func (export "double") (param i32) (result i32)
    (i32.add (local.get 0) (local.get 0)))

  (func $start
    (global.set $starts (i32.add (global.get $starts) (i32.const 1))))
  (start $start))
