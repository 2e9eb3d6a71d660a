;; The loops run until the host's `more` says that their time is up.
(module
  (import "host" "more" (func $more (result i32)))
  (import "host" "work" (func $work))

  (func $spin (export "spin") (param $unused i32) (local $left i32)
    (loop $again
      (local.set $left (i32.const 300000))
      (loop $count
        (br_if $count (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
      (br_if $again (call $more))))

  (func $call_host (export "call_host") (param $unused i32)
    (loop $again
      (call $work)
      (br_if $again (call $more))))

  ;; Spins below `depth` frames of $down and one of $dive.
  (func $dive (export "dive") (param $depth i32)
    (call $down (local.get $depth)))

  (func $down (param $depth i32)
    (if (i32.gt_u (local.get $depth) (i32.const 1))
      (then (call $down (i32.sub (local.get $depth) (i32.const 1))))
      (else (call $spin (i32.const 0)))))

  (func $dive_to_host (export "dive_to_host") (param $depth i32)
    (if (local.get $depth)
      (then (call $dive_to_host (i32.sub (local.get $depth) (i32.const 1))))
      (else (call $work)))))
