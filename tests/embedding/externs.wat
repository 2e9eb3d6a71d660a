(module
  (import "env" "memory" (memory 1 3))
  (import "env" "table" (table 2 funcref))
  (import "env" "counter" (global $counter (mut i32)))
  (import "env" "visit" (func $visit (param i32) (result i32)))
  (global (export "ratio") f64 (f64.const 0.5))
  (global $own (export "own") (mut i32) (i32.const 7))
  (export "memory" (memory 0))
  (export "table" (table 0))

  (func (export "load") (param i32) (result i32)
    (i32.load8_u (local.get 0)))

  (func (export "visit_and_load") (param i32) (result i32)
    (i32.load8_u (call $visit (local.get 0))))

  (func (export "count") (param i32) (result i32)
    (global.set $counter (i32.add (global.get $counter) (global.get $own)))
    (global.get $counter))

  (func (export "dispatch") (param i32) (result i32)
    (call_indirect (param i32) (result i32) (i32.const 0) (local.get 0))))
