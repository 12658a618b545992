package plot

import "strings"

// font has the characters of ASCII and three more, since the standard library has
// no font. Each character is followed by the paths that a pen takes to write it,
// with commas between. A path is pairs of digits, x and y. Capitals run from
// y = 0 down to 6, small letters start at 2, and their tails reach 8.
const font = `
 0103041453616050110 1112026,0646 201103041420646 301103041423323,334445361605 436300444
 54000023243453616 64130100105163645443303 7004016 813020110304142331304051636454433
 91636454130100102134342 A062046,1434 B06003041423303,3344453606 C4130100105163645
 D00304145360600 E40000646,0333 F400006,0333 G41301001051636454323 H0006,4046,0343
 I0020,1016,0626 J3035261605 K0006,4004,1346 L000646 M0600346066 N06004640
 O104051554616050110 P06003041423303 Q104051554616050110,3457 R06003041423303,2346
 S413010010213334445361605 T0040,2026 U000516364540 V002640 W0016325660 X0046,4006
 Y002340,2326 Z00400646 a12324346,4414051646 b0006,0312324345361605 c4332120305163645
 d4046,4332120305163645 e044443321203051636 f30201116,0232 g42473818,4332120305163645
 h0006,0312324346 i0206,00 j121708,10 k0006,320436 l000516 m0206,0312223336,3342526366
 n0206,0312324346 o123243453616050312 p0208,0312324345361605 q4248,4332120305163645
 r0206,042232 s4212031434453606 t10152636,0232 u0205163645,4246 v022642 w0216335662
 x0246,4206 y0226,421808 z02420646 !0004,06 "0001,2021 #1016,3036,0242,0444
 $413010010213334445361605,2027 %0640,0010110100,3545463635 &46121120310405162644 '0001 (10020517
 )00121507 *2125,0244,0442 +2125,0343 ,1607 -0333 .0605151606 /0730 :03,06 ;13,1607 <410345
 =0242,0444 >014305 ?011030414224,26 @36160501103041442422 [20000727 \0037 ]00202707
 ^022042 _0747 {20111203141526 |0007 }00111223141506 ~03123443 ×0235,3205 …06,26,46 λ001046,2306
` + "`0011"

// lettering returns the paths that write text, and their width, in the font's
// units. It is not ok if the font lacks a character.
func lettering(text string) (paths [][]Point, width float64, ok bool) {
	const gap, space = 1.8, 3.2
	for _, r := range text {
		if r == ' ' {
			width += space
			continue
		}
		glyph, found := glyphs[r]
		if !found {
			return nil, 0, false
		}
		left := width
		for _, digits := range strings.Split(glyph, ",") {
			var path []Point
			for ; digits != ""; digits = digits[2:] {
				p := Point{left + float64(digits[0]-'0'), float64(digits[1] - '0')}
				path, width = append(path, p), max(width, p.X+gap)
			}
			paths = append(paths, path)
		}
	}
	return paths, width - gap, true
}

var glyphs = func() map[rune]string {
	glyphs := map[rune]string{}
	for _, entry := range strings.Fields(font) {
		runes := []rune(entry)
		glyphs[runes[0]] = string(runes[1:])
	}
	return glyphs
}()
