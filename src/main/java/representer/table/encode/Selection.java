package representer.table.encode;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.table.Names;
import representer.table.OffsetColumns;
import representer.table.SchemeColumns;

/**
 * The user's choice of columns. Lists are as typed, since only the table can tell a comma between
 * names from a comma in one.
 *
 * @param features null for every column that has no other role, is not dropped and is no index
 */
public record Selection(
    @Nullable String features,
    @Nullable String drop,
    @Nullable String labels,
    @Nullable String weight,
    @Nullable String foldColumn,
    @Nullable String validationColumn,
    SchemeColumns schemeColumns,
    OffsetColumns offsets,
    @Nullable String categorical) {

  /** Takes no group, time, exposure or offset column. */
  public Selection(
      @Nullable String features,
      @Nullable String drop,
      @Nullable String labels,
      @Nullable String weight,
      @Nullable String foldColumn,
      @Nullable String validationColumn,
      @Nullable String categorical) {
    this(
        features,
        drop,
        labels,
        weight,
        foldColumn,
        validationColumn,
        SchemeColumns.NONE,
        OffsetColumns.NONE,
        categorical);
  }

  /** Chooses labels, and every other column as a feature. */
  public static Selection ofLabels(@Nullable String labels) {
    return new Selection(null, null, labels, null, null, null, null);
  }

  public Selection withLabels(String others) {
    return new Selection(
        features,
        drop,
        others,
        weight,
        foldColumn,
        validationColumn,
        schemeColumns,
        offsets,
        categorical);
  }

  private static @Nullable String found(@Nullable String name, List<String> columns) {
    return name == null ? null : columns.get(Names.indexOf(name, columns));
  }

  /**
   * Gives the columns their roles.
   *
   * @param indexes columns of row labels, which are features only if they are named as such
   * @param marked columns that their file marks as categories
   */
  public Roles among(List<String> columns, Collection<String> indexes, Set<String> marked) {
    List<String> labelNames = Names.split(labels, columns);
    List<String> named = Names.split(categorical, columns);
    SchemeColumns scheme =
        new SchemeColumns(
            found(schemeColumns.group(), columns), found(schemeColumns.time(), columns));
    OffsetColumns known =
        new OffsetColumns(found(offsets.exposure(), columns), found(offsets.offset(), columns));
    Set<String> taken = new HashSet<>(labelNames);
    taken.addAll(known.names());
    Stream.of(weight, foldColumn, validationColumn, scheme.group())
        .map(name -> found(name, columns))
        .filter(Objects::nonNull)
        .forEach(taken::add);
    indexes.stream()
        .filter(name -> !named.contains(name) && !name.equals(scheme.time()))
        .forEach(taken::add);
    Set<String> dropped = new HashSet<>(Names.split(drop, columns));
    List<String> chosen =
        (features == null
                ? columns.stream().filter(name -> !taken.contains(name))
                : Names.split(features, columns).stream())
            .filter(name -> !dropped.contains(name))
            .toList();
    return new Roles(
        chosen,
        labelNames,
        found(weight, columns),
        found(foldColumn, columns),
        found(validationColumn, columns),
        scheme,
        known,
        Stream.concat(named.stream(), chosen.stream().filter(marked::contains)).distinct().toList(),
        List.of(),
        features == null
            ? chosen.stream()
                .filter(name -> !name.equals(scheme.time()))
                .collect(Collectors.toSet())
            : Set.of());
  }

  /** Returns the columns that it names in another letter case than their own. */
  public List<String> respelled(List<String> columns) {
    return Stream.of(
            features,
            drop,
            labels,
            weight,
            foldColumn,
            validationColumn,
            schemeColumns.group(),
            schemeColumns.time(),
            offsets.exposure(),
            offsets.offset(),
            categorical)
        .filter(Objects::nonNull)
        .flatMap(list -> Names.split(list, columns).stream().filter(name -> !list.contains(name)))
        .distinct()
        .toList();
  }
}
