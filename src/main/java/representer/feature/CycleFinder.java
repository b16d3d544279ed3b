package representer.feature;

import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import representer.feature.DateCycles.Clock;
import representer.feature.DateCycles.Cycles;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.space.Units;
import representer.table.Input;

/**
 * Learns {@link DateCycles} in one pass. A cycle is used if the dates vary within it, and span
 * enough of its turns to tell it from the trend.
 */
public record CycleFinder(List<Input> dates) implements Transform.Learner {
  private static final double FEWEST_TURNS = 1.5;
  private static final double DAYS_A_YEAR = 365.2425;

  /** From this day on, a date may be the last, or the last working day, of its month. */
  private static final int MONTH_END = 26;

  @Override
  public boolean seesLabels() {
    return false;
  }

  @Override
  public DateCycles fit(Rows rows, Units inputs) {
    List<Clock> clocks = new ArrayList<>();
    for (Input date : dates) {
      clocks.add(Clock.of(date, inputs.names().indexOf(date.name()), inputs));
    }
    Seen[] seen = rows.withoutKeys().run(new Look(clocks));
    List<Cycles> found = new ArrayList<>();
    for (int d = 0; d < seen.length; d++) {
      found.add(seen[d].cycles(clocks.get(d)));
    }
    found.removeIf(cycles -> cycles.width() == 0);
    return new DateCycles(inputs.names().size(), found);
  }

  /** The span of a column's dates, and which parts of the calendar they fall in, as bits. */
  private static final class Seen implements Serializable {
    private static final long serialVersionUID = 1;

    final EnumSet<DayOfWeek> weekdays = EnumSet.noneOf(DayOfWeek.class);
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;
    int months;
    int days;
    int hours;

    void add(double years, LocalDateTime time) {
      least = Math.min(least, years);
      greatest = Math.max(greatest, years);
      double twelfths = Math.rint(12 * years);
      if (Math.abs(12 * years - twelfths) < 1e-8) {
        // A bare month has no day or hour.
        months |= 1 << Math.floorMod((long) twelfths, 12);
        return;
      }
      months |= 1 << (time.getMonthValue() - 1);
      days |= 1 << Math.min(MONTH_END, time.getDayOfMonth());
      hours |= 1 << time.getHour();
      weekdays.add(time.getDayOfWeek());
    }

    void merge(Seen other) {
      least = Math.min(least, other.least);
      greatest = Math.max(greatest, other.greatest);
      months |= other.months;
      days |= other.days;
      hours |= other.hours;
      weekdays.addAll(other.weekdays);
    }

    Cycles cycles(Clock clock) {
      double span = (greatest - least) * DAYS_A_YEAR / FEWEST_TURNS;
      // A monthly series falls on every weekday, but on very few days of the month.
      boolean weekly = span >= 7 && weekdays.size() > 1 && Integer.bitCount(days) > 3;
      return new Cycles(
          clock,
          span >= DAYS_A_YEAR && Integer.bitCount(months) > 1,
          weekly ? List.copyOf(weekdays) : List.of(),
          span >= 1 && Integer.bitCount(hours) > 1);
    }
  }

  private record Look(List<Clock> clocks) implements Pass<Seen[]> {
    @Override
    public Seen[] sum(Iterator<Block> blocks) {
      Seen[] seen = Stream.generate(Seen::new).limit(clocks.size()).toArray(Seen[]::new);
      while (blocks.hasNext()) {
        Block block = blocks.next();
        for (int d = 0; d < seen.length; d++) {
          for (int i = 0; i < block.rows(); i++) {
            double years = clocks.get(d).years(block.x(), i * block.width());
            LocalDateTime time = clocks.get(d).time(years);
            if (time != null) {
              seen[d].add(years, time);
            }
          }
        }
      }
      return seen;
    }

    @Override
    public Seen[] merge(Seen[] left, Seen[] right) {
      for (int d = 0; d < left.length; d++) {
        left[d].merge(right[d]);
      }
      return left;
    }
  }
}
