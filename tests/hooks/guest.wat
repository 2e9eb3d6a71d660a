(module
  (import "host" "slow" (func $slow (param i32) (result i32)))
  (import "host" "fast" (func $fast (param i32) (result i32)))
  (type $unary (func (param i32) (result i32)))
  (table funcref (elem $double $negate))

  (func $double (export "double") (type $unary) (i32.add (local.get 0) (local.get 0)))
  (func $negate (type $unary) (i32.sub (i32.const 0) (local.get 0)))
  (func $divide (type $unary) (i32.div_u (i32.const 100) (local.get 0)))

  (func $twice (export "twice") (type $unary) (call $double (call $double (local.get 0))))
  (func $both (export "both") (type $unary) (call $double (call $twice (local.get 0))))
  (func $table (export "table") (type $unary)
    (call_indirect (type $unary) (call $double (i32.const 5)) (local.get 0)))
  (func $share (export "share") (type $unary) (call $divide (local.get 0)))
  (func $imports (export "imports") (type $unary) (call $fast (call $slow (local.get 0))))
  (func $around (export "around") (type $unary) (call $double (call $imports (local.get 0))))

  ;; Some of its arguments and results are on the stack on any machine.
  (func $wide
    (param i64 f32 v128 f64 i32 i32 i32 i32 i32 i32 i32 i32 i32) (result v128 i64 f64 i32)
    (local.get 2) (local.get 0) (local.get 3) (i32.add (local.get 4) (local.get 12)))
  (func $narrow (export "narrow") (type $unary)
    (call $wide (i64.const -7) (f32.const 1.5) (v128.const i8x16 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8)
      (f64.const 2.25) (i32.const 1) (i32.const 2) (i32.const 3) (i32.const 4) (i32.const 5)
      (i32.const 6) (i32.const 7) (i32.const 8) (local.get 0))
    (local.set 0)
    (local.set 0 (i32.add (i32.trunc_f64_s) (local.get 0)))
    (local.set 0 (i32.add (i32.wrap_i64) (local.get 0)))
    (i32.add (i8x16.extract_lane_u 15) (local.get 0))))
