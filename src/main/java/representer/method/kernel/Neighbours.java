package representer.method.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Each point's nearest earlier points.
 *
 * @param indices {@code count} for each point, the nearest first, filled up with {@link #NONE}
 */
record Neighbours(int[] indices, int count) {
  static final int NONE = -1;

  /**
   * Points near each other, and the points that they are conditioned on.
   *
   * @param points ascending, the members among them
   * @param members their places in {@code points}, ascending
   */
  record Group(int[] points, int[] members) {
    /** Returns how many of the members come before a point. */
    int membersBefore(int end) {
      int count = members.length;
      while (count > 0 && points[members[count - 1]] >= end) {
        count--;
      }
      return count;
    }
  }

  /**
   * Puts each of the points taken into one group. Near points have most of their neighbours in
   * common, so one factorisation serves them all, and gives each more neighbours than its own.
   */
  List<Group> groups(IntPredicate taken, int mostMembers, int mostPoints) {
    int size = indices.length / count;
    boolean[] grouped = new boolean[size];
    int[] lastGroup = new int[size];
    int[] points = new int[mostPoints];
    List<Group> groups = new ArrayList<>();
    for (int last = size - 1; last >= 0; last--) {
      if (grouped[last] || !taken.test(last)) {
        continue;
      }
      int members = 0;
      points[members++] = last;
      for (int rank = 0; rank < count && members < mostMembers; rank++) {
        // A much earlier point has its own neighbours much further off.
        int point = indices[last * count + rank];
        if (point >= last / 2 && !grouped[point] && taken.test(point)) {
          points[members++] = point;
        }
      }
      int mark = groups.size() + 1;
      for (int i = 0; i < members; i++) {
        grouped[points[i]] = true;
        lastGroup[points[i]] = mark;
      }
      int found = members;
      for (int at = 0; at < count * members && found < mostPoints; at++) {
        int point = indices[points[at % members] * count + at / members];
        if (point != NONE && lastGroup[point] != mark && taken.test(point)) {
          lastGroup[point] = mark;
          points[found++] = point;
        }
      }
      int[] sorted = Arrays.stream(points, 0, found).sorted().toArray();
      int[] places =
          Arrays.stream(points, 0, members)
              .map(p -> Arrays.binarySearch(sorted, p))
              .sorted()
              .toArray();
      groups.add(new Group(sorted, places));
    }
    return groups;
  }
}
