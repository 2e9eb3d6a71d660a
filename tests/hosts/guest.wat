(module
  (import "host" "visit" (func $visit (param i32) (result i32)))
  (memory 1)

  (func $load (export "load") (param i32) (result i32)
    (i32.load (local.get 0)))
  (func $divide (export "divide") (param i32) (result i32)
    (i32.div_u (i32.const 1) (local.get 0)))
  (func $recurse (export "recurse") (param i32) (result i32)
    (i32.add (call $recurse (local.get 0)) (i32.const 1)))

  ;; 1 + 2 + ... + n
  (func $sum (param $n i32) (result i32) (local $total i32)
    (loop $next
      (local.set $total (i32.add (local.get $total) (local.get $n)))
      (br_if $next (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $total))
  (func $work (export "work") (param $n i32) (result i32)
    (call $visit (call $sum (local.get $n)))))
