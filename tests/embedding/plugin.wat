(module
  (import "host" "visit" (func $visit (param i32) (result i32)))
  (global $depth (mut i32) (i32.const 0))

  (func (export "visit") (param i32) (result i32)
    (call $visit (local.get 0)))

  (func $recurse (export "recurse") (param i32) (result i32)
    (global.set $depth (local.get 0))
    (i32.add (call $recurse (i32.add (local.get 0) (i32.const 1))) (i32.const 1)))

  (func (export "depth") (param i32) (result i32)
    (global.get $depth)))
