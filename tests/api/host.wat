;; The guest of test_call.c.
(module
  (type $unary (func (param i32) (result i32)))
  (import "host" "reverse"
    (func $reverse (param i32 i64 f32 f64 externref) (result externref f64 f32 i64 i32)))
  (import "host" "sum" (func $sum (param i32 i64 f32 f64) (result f64)))
  (import "host" "hook" (func $hook (type $unary)))
  (memory 1)

  (func (export "reverse") (param i32 i64 f32 f64 externref) (result externref f64 f32 i64 i32)
    (call $reverse (local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4)))

  (func (export "sum") (param i32 i64 f32 f64) (result f64)
    (call $sum (local.get 0) (local.get 1) (local.get 2) (local.get 3)))

  (func $call_hook (export "call_hook") (type $unary)
    (call $hook (local.get 0)))

  ;; Reads the byte at the address that the hook gives.
  (func $peek (export "peek") (type $unary)
    (i32.load8_u (call $hook (local.get 0))))

  (func $grow (export "grow") (type $unary)
    (memory.grow (local.get 0)))

  (func $divide (type $unary)
    (i32.div_u (i32.const 1) (local.get 0)))

  (func $descend (export "descend") (type $unary)
    (if (result i32) (local.get 0)
      (then (call $descend (i32.sub (local.get 0) (i32.const 1))))
      (else (call $divide (i32.const 0)))))

  (func $spin (export "spin") (type $unary)
    (drop (call $hook (local.get 0)))
    (loop (br 0))
    (unreachable)))
