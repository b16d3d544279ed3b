package representer.space;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import representer.options.Option;

/** An orthonormal wavelet of compact support, with PyWavelets' phase and orientation. */
public final class Wavelet implements Serializable {
  private static final long serialVersionUID = 1;

  private static final String NAMES = "haar, db1 to db20, or sym2 to sym20";

  /** Each name's taps as text, from src/test/python/wavelet_filters.py. */
  private static final Map<String, String> TAPS = readTaps();

  public static final Option<String> OPTION =
      new Option<>(
          "wavelet",
          String.class,
          "NAME",
          NAMES,
          "sym8",
          "The wavelet: " + NAMES + ". The number counts its vanishing moments.",
          text -> find(text).map(Wavelet::name));

  private final String name;
  private final double[] low;

  private Wavelet(String name, double[] low) {
    this.name = name;
    this.low = low;
  }

  /** Returns the wavelet of a name that {@link #OPTION} allows, and refuses any other. */
  public static Wavelet named(String name) {
    return OPTION.parse(name).flatMap(Wavelet::find).orElseThrow();
  }

  private static Optional<Wavelet> find(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    return Optional.ofNullable(TAPS.get(name.equals("haar") ? "db1" : name))
        .map(taps -> Arrays.stream(taps.split(",", -1)).mapToDouble(Double::parseDouble).toArray())
        .map(taps -> new Wavelet(name, taps));
  }

  private static Map<String, String> readTaps() {
    try (InputStream table =
        Objects.requireNonNull(Wavelet.class.getResourceAsStream("wavelets.csv"))) {
      return new String(table.readAllBytes(), US_ASCII)
          .lines()
          .map(line -> line.split(",", 2))
          .collect(Collectors.toUnmodifiableMap(cells -> cells[0], cells -> cells[1]));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  public String name() {
    return name;
  }

  /** Returns the end of the support of phi and psi, which starts at 0. */
  public int support() {
    return low.length - 1;
  }

  /** Returns h, where phi(t) = sqrt 2 sum_m h_m phi(2t - m). */
  public double[] low() {
    return low.clone();
  }

  /** Returns g, where psi(t) = sqrt 2 sum_m g_m phi(2t - m). */
  public double[] high() {
    double[] high = new double[low.length];
    Arrays.setAll(high, m -> (m % 2 == 0 ? 1 : -1) * low[support() - m]);
    return high;
  }

  /** Tabulates the scaling function, in a few milliseconds. */
  public Cascade phi() {
    return Cascade.of(low, low);
  }

  /** Tabulates the wavelet, in a few milliseconds. */
  public Cascade psi() {
    return Cascade.of(low, high());
  }
}
