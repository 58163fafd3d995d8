;; Packs the words of steps into about half their bytes, and unpacks them. docs/trace-format.md defines the format.
;;
;; Most words are small numbers, or ids of steps that are not far back. So each word becomes the smaller of itself and its
;; distance, with a bit that says which, and takes only the bytes that this needs. One byte gives the sizes of four words,
;; as in Stream VByte (Lemire, Kurz and Rupp, 2018), and selects a shuffle that moves all four at once.
;;
;; It is WebAssembly for the sake of those shuffles. In JavaScript, to pack a word takes longer than to store it as it is.
(module
  ;; For each byte of sizes, codec.ts puts 16 bytes into each of the first four of these:
  ;;
  ;;   0x0000  GATHER   the shuffle that drops the unused bytes of four words
  ;;   0x1000  SCATTER  the shuffle that undoes this
  ;;   0x2000  WHOLE    all bits set for each word that is stored as it is
  ;;   0x3000  LENGTH   how many bytes the four words take
  ;;   0x4000  WORDS    the plain words of one block
  ;;  0x20000  BYTES    packed blocks, and after those room for a vector that reaches past their end
  (memory (export "memory") 11)

  (func $groupsOf (param $count i32) (result i32)
    (i32.shr_u (i32.add (local.get $count) (i32.const 3)) (i32.const 2)))

  ;; Packs `count` words, of which the first is word `first` of its stream, to `sizesAt`. Returns the end of the bytes.
  (func (export "pack") (param $first i32) (param $count i32) (param $sizesAt i32) (result i32)
    (local $at i32) (local $end i32) (local $sizes i32) (local $out i32)
    (local $words v128) (local $here v128) (local $distances v128) (local $smaller v128) (local $isWhole v128)
    (local $isOver2 v128) (local $none v128) (local $mostIn1 v128) (local $mostIn2 v128) (local $tooLarge v128)
    (local $four v128)
    (local.set $mostIn1 (i32x4.splat (i32.const 0x7f)))
    (local.set $mostIn2 (i32x4.splat (i32.const 0x7fff)))
    (local.set $tooLarge (i32x4.splat (i32.const 0x800000)))
    (local.set $end (i32.shl (local.get $count) (i32.const 2)))
    (local.set $out (i32.add (local.get $sizesAt) (call $groupsOf (local.get $count))))
    (v128.store offset=0x4000 (local.get $end) (local.get $none))
    (local.set $here (i32x4.add (i32x4.splat (local.get $first)) (v128.const i32x4 0 1 2 3)))
    (local.set $four (i32x4.splat (i32.const 4)))
    (loop $group
      (local.set $words (v128.load offset=0x4000 (local.get $at)))
      (local.set $distances (i32x4.sub (local.get $here) (local.get $words)))
      (local.set $smaller (i32x4.min_u (i32x4.min_u (local.get $words) (local.get $distances)) (local.get $tooLarge)))
      (local.set $isWhole (i32x4.eq (local.get $smaller) (local.get $tooLarge)))
      (local.set $isOver2 (i32x4.gt_s (local.get $smaller) (local.get $mostIn2)))
      ;; `i16x8.bitmask` would save a narrowing, but V8 compiles it so that each round has to wait for the one before.
      (local.set $sizes
        (i8x16.bitmask
          (i8x16.narrow_i16x8_s
            (i16x8.narrow_i32x4_s
              (v128.xor
                (i32x4.gt_s (local.get $smaller) (local.get $mostIn1))
                (v128.xor (local.get $isOver2) (local.get $isWhole)))
              (local.get $isOver2))
            (local.get $none))))
      (i32.store8 (local.get $sizesAt) (local.get $sizes))
      (local.set $sizesAt (i32.add (local.get $sizesAt) (i32.const 1)))
      (local.set $sizes (i32.shl (local.get $sizes) (i32.const 4)))
      (v128.store (local.get $out)
        (i8x16.swizzle
          (v128.bitselect
            (local.get $words)
            ;; A comparison gives -1 where it holds, so this doubles the number and adds 1 to a distance.
            (i32x4.sub
              (i32x4.add (local.get $smaller) (local.get $smaller))
              (i32x4.eq (local.get $smaller) (local.get $distances)))
            (local.get $isWhole))
          (v128.load (local.get $sizes))))
      (local.set $out (i32.add (local.get $out) (i32.load offset=0x3000 (local.get $sizes))))
      (local.set $here (i32x4.add (local.get $here) (local.get $four)))
      (br_if $group (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end))))
    (local.get $out))

  ;; The reverse. Returns the end of the bytes that it has read.
  (func (export "unpack") (param $first i32) (param $count i32) (param $sizesAt i32) (result i32)
    (local $at i32) (local $end i32) (local $sizes i32) (local $in i32)
    (local $stored v128) (local $here v128) (local $number v128) (local $four v128)
    (local.set $end (i32.shl (local.get $count) (i32.const 2)))
    (local.set $in (i32.add (local.get $sizesAt) (call $groupsOf (local.get $count))))
    (local.set $here (i32x4.add (i32x4.splat (local.get $first)) (v128.const i32x4 0 1 2 3)))
    (local.set $four (i32x4.splat (i32.const 4)))
    (loop $group
      (local.set $sizes (i32.shl (i32.load8_u (local.get $sizesAt)) (i32.const 4)))
      (local.set $sizesAt (i32.add (local.get $sizesAt) (i32.const 1)))
      (local.set $stored
        (i8x16.swizzle (v128.load (local.get $in)) (v128.load offset=0x1000 (local.get $sizes))))
      (local.set $number (i32x4.shr_u (local.get $stored) (i32.const 1)))
      (v128.store offset=0x4000 (local.get $at)
        (v128.bitselect
          (local.get $stored)
          (v128.bitselect
            (i32x4.sub (local.get $here) (local.get $number))
            (local.get $number)
            (i32x4.shr_s (i32x4.shl (local.get $stored) (i32.const 31)) (i32.const 31)))
          (v128.load offset=0x2000 (local.get $sizes))))
      (local.set $in (i32.add (local.get $in) (i32.load offset=0x3000 (local.get $sizes))))
      (local.set $here (i32x4.add (local.get $here) (local.get $four)))
      (br_if $group (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end))))
    (local.get $in)))
