package representer.linalg;

/**
 * Elementary functions as branch-free polynomial loops, which the JIT compiler vectorises. The
 * coefficients are Chebyshev fits. Errors stated are absolute, and NaN gives NaN.
 */
public final class VectorMath {
  /** The most turns that the float {@code sinCos} may be given. */
  public static final double MOST_FLOAT_TURNS = 0x1p21;

  /** The most turns that the double {@code sinCos} may be given. */
  public static final double MOST_DOUBLE_TURNS = 0x1p50;

  /** Adding and then subtracting these rounds to a whole number. */
  private static final float ROUND_FLOAT = 0x1.8p23f;

  private static final double ROUND_DOUBLE = 0x1.8p52;

  /** Without the instruction, Math.fma is emulated a thousand times slower. */
  private static final boolean FUSED = Processor.HAS_FMA;

  private VectorMath() {}

  /**
   * Replaces each t by scale cos(2 pi t) and stores scale sin(2 pi t), to within 1e-6 of the scale.
   */
  public static void sinCos(float[] turns, float[] sines, float scale) {
    for (int i = 0; i < turns.length; i++) {
      float r = turns[i] - ((turns[i] + ROUND_FLOAT) - ROUND_FLOAT);
      float q = r * r;
      float s = fma(q, -12.468819f, 41.341366f);
      s = fma(q, s, -76.61414f);
      s = fma(q, s, 81.599915f);
      s = fma(q, s, -41.341587f);
      s = fma(q, s, 6.283185f);
      float c = fma(q, 6.7122173f, -26.099592f);
      c = fma(q, c, 60.2028f);
      c = fma(q, c, -85.454384f);
      c = fma(q, c, 64.93934f);
      c = fma(q, c, -19.739208f);
      sines[i] = s * (r * scale);
      turns[i] = fma(q * scale, c, scale);
    }
  }

  /** As the float version, to within 2e-15 of the scale. */
  public static void sinCos(double[] turns, double[] sines, double scale) {
    for (int i = 0; i < turns.length; i++) {
      double r = turns[i] - ((turns[i] + ROUND_DOUBLE) - ROUND_DOUBLE);
      double q = r * r;
      double s = fma(q, 0.0010156363080426269, -0.011964299447466884);
      s = fma(q, s, 0.10420677657784852);
      s = fma(q, s, -0.7181176612406465);
      s = fma(q, s, 3.8199519658163408);
      s = fma(q, s, -15.094642523739662);
      s = fma(q, s, 42.058693942058134);
      s = fma(q, s, -76.70585975297274);
      s = fma(q, s, 81.60524927607364);
      s = fma(q, s, -41.34170224039975);
      s = fma(q, s, 6.283185307179586);
      sines[i] = s * (r * scale);
    }
    for (int i = 0; i < turns.length; i++) {
      double r = turns[i] - ((turns[i] + ROUND_DOUBLE) - ROUND_DOUBLE);
      double q = r * r;
      double c = fma(q, -0.0002926907162357336, 0.0037621259897157072);
      c = fma(q, c, -0.036376945864310145);
      c = fma(q, c, 0.2820047458896873);
      c = fma(q, c, -1.7143905479617194);
      c = fma(q, c, 7.903536357327615);
      c = fma(q, c, -26.426256782625916);
      c = fma(q, c, 60.24464137185329);
      c = fma(q, c, -85.45681720669336);
      c = fma(q, c, 64.9393940226683);
      c = fma(q, c, -19.739208802178716);
      turns[i] = fma(q * scale, c, scale);
    }
  }

  /**
   * Replaces each v by exp(rate v), where rate v is at most 0, to within 3e-7. It doubles e =
   * expm1(x / 16) back up by expm1(2x) = e (e + 2), which needs no access to exponent bits.
   */
  public static void exp(float[] values, float rate) {
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.max(rate * values[i], -17f);
    }
    for (int i = 0; i < values.length; i++) {
      float x = values[i];
      float e = fma(x, 5.301251e-11f, 7.422906e-09f);
      e = fma(x, e, 6.313376e-07f);
      e = fma(x, e, 4.0672752e-05f);
      e = fma(x, e, 0.0019531f);
      e = fma(x, e, 0.062499993f);
      e *= x;
      e *= e + 2;
      e *= e + 2;
      e *= e + 2;
      e += 1;
      values[i] = e * e;
    }
  }

  /** As the float version, to within 6e-16. */
  public static void exp(double[] values, double rate) {
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.max(rate * values[i], -40.0);
    }
    for (int i = 0; i < values.length; i++) {
      double x = values[i];
      double e = fma(x, 2.5546313653272316e-28, 2.31429971889945e-25);
      e = fma(x, e, 1.525763934834226e-22);
      e = fma(x, e, 8.809988307679182e-20);
      e = fma(x, e, 4.511354757641255e-17);
      e = fma(x, e, 2.0210989589270477e-14);
      e = fma(x, e, 7.761021422841028e-12);
      e = fma(x, e, 2.4835268654803173e-09);
      e = fma(x, e, 6.357828776037548e-07);
      e = fma(x, e, 0.0001220703124999996);
      e = fma(x, e, 0.015625);
      values[i] = e * x;
    }
    for (int i = 0; i < values.length; i++) {
      double e = values[i];
      e *= e + 2;
      e *= e + 2;
      e *= e + 2;
      e *= e + 2;
      e *= e + 2;
      e += 1;
      values[i] = e * e;
    }
  }

  /** The arc cosine on [-1, 1], to within 1e-15, and ten times faster than Math.acos. */
  public static double acos(double cosine) {
    double x = Math.abs(cosine);
    double p = fma(x, 4.797541033020616e-06, -5.097738364154923e-05);
    p = fma(x, p, 0.00025684342254966386);
    p = fma(x, p, -0.0008225176217151634);
    p = fma(x, p, 0.0019013872168371102);
    p = fma(x, p, -0.0034365364358776625);
    p = fma(x, p, 0.0051738227583054824);
    p = fma(x, p, -0.00687234077918991);
    p = fma(x, p, 0.008488622201035963);
    p = fma(x, p, -0.010179262619656255);
    p = fma(x, p, 0.012204222556739083);
    p = fma(x, p, -0.014883716911668383);
    p = fma(x, p, 0.018671924895886247);
    p = fma(x, p, -0.02437428870736041);
    p = fma(x, p, 0.033681283913944246);
    p = fma(x, p, -0.05079281441185077);
    p = fma(x, p, 0.08904862254535685);
    p = fma(x, p, -0.2146018366025291);
    p = fma(x, p, 1.5707963267948966);
    return Math.PI / 2 - Math.copySign(Math.PI / 2 - p * Math.sqrt(1 - x), cosine);
  }

  /** Has the float loops compiled, which otherwise queue behind all that Spark has just run. */
  public static void warmUp() {
    float[] values = new float[1024];
    float[] sines = new float[values.length];
    for (int call = 0; call < 2000; call++) {
      sinCos(values, sines, 1);
      exp(sines, 0);
    }
  }

  private static float fma(float a, float b, float c) {
    return FUSED ? Math.fma(a, b, c) : a * b + c;
  }

  static double fma(double a, double b, double c) {
    return FUSED ? Math.fma(a, b, c) : a * b + c;
  }
}
