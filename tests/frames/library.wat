;; The second instance of the stepping test. stepping.wat fills slot 1 of its table.
(module
  (type $unary (func (param i32) (result i32)))
  (import "host" "fast" (func $fast (type $unary)))
  (memory 1)
  (table (export "table") 2 funcref)
  (elem (i32.const 0) $library_leaf)

  (func $library_leaf (export "leaf") (type $unary)
    (i32.add (local.get 0) (i32.const 100)))

  (func $library_relay (export "relay") (type $unary)
    (call_indirect (type $unary) (call $fast (local.get 0)) (i32.const 1)))

  (func $library_load (export "load") (type $unary)
    (i32.load (local.get 0))))
