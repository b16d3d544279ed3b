package representer.method.network;

public final class K {
  public static double d(String n, double v) {
    String s = System.getProperty("k." + n);
    return s == null ? v : Double.parseDouble(s);
  }

  public static int i(String n, int v) {
    return (int) d(n, v);
  }
}
