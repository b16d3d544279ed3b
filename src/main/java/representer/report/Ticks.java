package representer.report;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import representer.table.Dates;

/** Round values along an axis, with labels in one format. */
final class Ticks {
  private static final int MOST = 14;
  private static final List<Integer> ROUND = List.of(1, 2, 5);

  /** Each count divides the next larger unit, but for days, which start again in each month. */
  private static final List<Period> PERIODS =
      List.of(
          new Period(ChronoUnit.SECONDS, "HH:mm:ss", List.of(1, 5, 15, 30)),
          new Period(ChronoUnit.MINUTES, "HH:mm", List.of(1, 5, 15, 30)),
          new Period(ChronoUnit.HOURS, "d MMM HH:mm", List.of(1, 3, 6, 12)),
          new Period(ChronoUnit.DAYS, "d MMM yyyy", List.of(1, 2, 7, 14)),
          new Period(ChronoUnit.MONTHS, "MMM yyyy", List.of(1, 2, 3, 6)),
          new Period(ChronoUnit.YEARS, "yyyy", List.of(1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)));

  record Tick(double value, String label) {}

  private record Period(ChronoUnit unit, String pattern, List<Integer> counts) {}

  private Ticks() {}

  /** Returns ways to mark a range that holds these values, the most natural and finest first. */
  static List<List<Tick>> choices(Axis axis, double low, double high, double[] values) {
    List<List<Tick>> choices = new ArrayList<>();
    boolean whole = Arrays.stream(values).allMatch(value -> value == Math.rint(value));
    if (axis.kind() == Axis.Kind.DATES) {
      for (Period period : PERIODS) {
        period.counts().forEach(count -> choices.add(dates(low, high, axis.zone(), period, count)));
      }
    } else if (axis.kind() == Axis.Kind.LOG) {
      if (whole && Arrays.stream(values).allMatch(v -> v < 1e7 && Long.bitCount((long) v) == 1)) {
        IntStream.of(1, 2, 4).forEach(stride -> choices.add(powers(2, stride, low, high, 1)));
      }
      choices.add(powers(10, 1, low, high, 1, 2, 5));
      choices.add(powers(10, 1, low, high, 1, 3));
      IntStream.of(1, 2, 3, 5, 10, 20, 50, 100)
          .forEach(stride -> choices.add(powers(10, stride, low, high, 1)));
    }
    if (axis.kind() != Axis.Kind.DATES) {
      boolean percent = axis.kind() == Axis.Kind.PERCENT;
      steps((high - low) / MOST)
          .filter(step -> percent || !whole || step.scale() <= 0 || high - low < 1)
          .forEach(step -> choices.add(multiples(step, low, high, percent)));
    }
    return choices;
  }

  /** Returns 1, 2 and 5 times powers of ten, from the first that is at least this large. */
  static Stream<BigDecimal> steps(double least) {
    int exponent = (int) Math.floor(Math.log10(least));
    return IntStream.range(0, 9)
        .mapToObj(i -> BigDecimal.valueOf(ROUND.get(i % 3), -(exponent + i / 3)))
        .filter(step -> step.doubleValue() >= least);
  }

  /** Returns a step's multiples within a range. All have the same decimals and the same unit. */
  static List<Tick> multiples(BigDecimal step, double low, double high, boolean percent) {
    double size = step.doubleValue();
    double largest = Math.max(Math.abs(low), Math.abs(high));
    int order = (int) Math.floor(Math.log10(largest));
    int shift = percent ? -2 : order < -4 || order >= 12 ? order : order >= 6 ? order / 3 * 3 : 0;
    // A unit is no help where the ticks differ only in late digits.
    int unit = shift > 0 && order < 12 && shift + step.scale() > 2 ? 0 : shift;
    String suffix =
        switch (unit) {
          case 0 -> "";
          case -2 -> "%";
          case 6 -> "M";
          case 9 -> "bn";
          default -> "×" + Text.powerOfTen(unit);
        };
    String format = "%" + (largest < 10_000 ? "." : ",.") + Math.max(0, step.scale() + unit) + "f";
    return LongStream.rangeClosed(
            (long) Math.ceil(low / size - 1e-9), (long) Math.floor(high / size + 1e-9))
        .mapToObj(k -> step.multiply(BigDecimal.valueOf(k)))
        .map(
            value ->
                new Tick(
                    value.doubleValue(),
                    value.signum() == 0 && unit != 0 && !percent
                        ? "0"
                        : String.format(Locale.ROOT, format, value.movePointLeft(unit))
                                .replace('-', '−')
                            + suffix))
        .toList();
  }

  private static List<Tick> powers(int base, int stride, double low, double high, int... factors) {
    boolean plain = base == 2 || (low > 2e-5 && high < 5e6);
    List<Tick> ticks = new ArrayList<>();
    for (int k = (int) Math.floor(Math.log(low) / Math.log(base)); Math.pow(base, k) <= high; k++) {
      for (int factor : factors) {
        double value = factor * Math.pow(base, k);
        if (k % stride == 0 && value >= low && value <= high) {
          String power = (factor == 1 ? "" : factor + "×") + (k == 0 ? "1" : Text.powerOfTen(k));
          ticks.add(new Tick(value, plain ? Text.plain(value, 9, high >= 10_000) : power));
        }
      }
    }
    return ticks;
  }

  private static List<Tick> dates(double low, double high, ZoneId zone, Period period, int count) {
    ChronoUnit unit = period.unit();
    LocalDateTime first = Dates.time(low, zone);
    LocalDateTime last = Dates.time(high, zone);
    if (unit.between(first, last) > (long) MOST * count) {
      return List.of();
    }
    LocalDateTime start =
        unit.isTimeBased()
            ? first.truncatedTo(unit)
            : first.toLocalDate().withDayOfYear(1).atStartOfDay();
    DateTimeFormatter format = DateTimeFormatter.ofPattern(period.pattern(), Locale.ENGLISH);
    return Stream.iterate(start, time -> !time.isAfter(last), time -> time.plus(1, unit))
        .filter(time -> !time.isBefore(first) && isRound(time, unit, count))
        .map(time -> new Tick(Dates.years(time.atZone(zone).toInstant()), format.format(time)))
        .toList();
  }

  private static boolean isRound(LocalDateTime time, ChronoUnit unit, int count) {
    int index =
        switch (unit) {
          case SECONDS -> time.getSecond();
          case MINUTES -> time.getMinute();
          case HOURS -> time.getHour();
          case DAYS -> time.getDayOfMonth() - 1;
          case MONTHS -> time.getMonthValue() - 1;
          default -> time.getYear();
        };
    return index % count == 0
        && (unit != ChronoUnit.DAYS || index + count <= time.toLocalDate().lengthOfMonth());
  }
}
