;; The guest of the stress test.
(module
  (type $unary (func (param i32) (result i32)))
  (import "host" "slow" (func $slow (type $unary)))
  (import "host" "fast" (func $fast (type $unary)))
  (memory 1 1)
  (table funcref (elem $double $fast))

  (func $double (type $unary) (i32.add (local.get 0) (local.get 0)))

  (func $triangle (export "triangle") (type $unary)
    (if (result i32) (local.get 0)
      (then (i32.add (local.get 0) (call $triangle (i32.sub (local.get 0) (i32.const 1)))))
      (else (i32.const 0))))

  ;; Some of its arguments and results are on the stack on any machine.
  (func $ends (param i32 f64 i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32 f64 i32)
    (local.get 0) (local.get 1) (local.get 10))

  (func $mix (export "mix") (param $n i32) (result i32)
    (call $ends (call $double (local.get $n)) (f64.convert_i32_s (local.get $n))
      (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)
      (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)
      (call $fast (call $slow (local.get $n))))
    (local.set $n)
    (i32.add (i32.add (i32.trunc_f64_s)) (local.get $n)))

  (func $table (export "table") (type $unary)
    (call_indirect (type $unary)
      (call_indirect (type $unary) (call $double (local.get 0)) (i32.const 0))
      (i32.const 1)))

  (func $divide (type $unary) (i32.div_u (i32.const 1) (local.get 0)))
  (func $load (type $unary) (i32.load (local.get 0)))

  ;; Traps by a check if its argument is 0, and by a fault if it is -1.
  (func $fail (export "fail") (type $unary)
    (drop (call $divide (local.get 0)))
    (call $load (local.get 0))))
