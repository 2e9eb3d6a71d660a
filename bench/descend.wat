;; For timed-walk.c and timed-sampling.c: both exports go down `frames` calls first.
(module
  (import "host" "bottom" (func $bottom))

  (func $visit (export "visit") (param $frames i32)
    (if (local.get $frames)
      (then (call $visit (i32.sub (local.get $frames) (i32.const 1))))
      (else (call $bottom))))

  (func $work (export "work") (param $frames i32) (param $steps i32) (result i32) (local $hash i32)
    (if (local.get $frames)
      (then (return (call $work (i32.sub (local.get $frames) (i32.const 1)) (local.get $steps)))))
    (loop $next
      (local.set $hash (i32.add (i32.mul (local.get $hash) (i32.const 31)) (local.get $steps)))
      (br_if $next (local.tee $steps (i32.sub (local.get $steps) (i32.const 1)))))
    (local.get $hash)))
