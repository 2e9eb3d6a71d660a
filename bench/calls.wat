;; For timed-calls.c and peers/calls.mjs. "fast" and "slow" count up to their argument, with one
;; call of that import a step.
(module
  (import "host" "fast" (func $fast (param i32 i32) (result i32)))
  (import "host" "slow" (func $slow (param i32 i32) (result i32)))

  (func (export "export") (param i32 i32) (result i32)
    (i32.add (local.get 0) (local.get 1)))

  (func (export "fast") (param $calls i32) (result i32) (local $sum i32)
    (loop $next
      (local.set $sum (call $fast (local.get $sum) (i32.const 1)))
      (br_if $next (i32.lt_u (local.get $sum) (local.get $calls))))
    (local.get $sum))

  (func (export "slow") (param $calls i32) (result i32) (local $sum i32)
    (loop $next
      (local.set $sum (call $slow (local.get $sum) (i32.const 1)))
      (br_if $next (i32.lt_u (local.get $sum) (local.get $calls))))
    (local.get $sum)))
