package dev.footfall.spark;

import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;

import dev.footfall.merge.NamedStack;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** The DataFrame's rows: one for each stack of each event of each file. */
final class StackRows {
  static final StructType SCHEMA =
      new StructType()
          .add("source", StringType, false)
          .add("host", StringType, true)
          .add("start", TimestampType, true)
          .add("day", DateType, true)
          .add("event", StringType, false)
          .add("unit", StringType, false)
          .add("thread", StringType, false)
          .add("function", StringType, true)
          .add("file", StringType, true)
          .add("functions", createArrayType(StringType, false), false)
          .add("files", createArrayType(StringType, false), false)
          .add("samples", LongType, false)
          .add("weight", LongType, false);

  private StackRows() {}

  static Iterator<Row> of(Iterator<Claims> share, Work work) {
    TaskReader reader = TaskReader.open(work);
    return Lazily.flatMap(
        share,
        claims -> {
          List<Row> rows = new ArrayList<>();
          reader.read(
              claims, (file, profile) -> reader.name(profile, stack -> rows.add(row(file, stack))));
          return rows.iterator();
        });
  }

  private static Row row(Entry source, NamedStack stack) {
    return RowFactory.create(
        source.name(),
        stack.host().orElse(null),
        stack.start().orElse(null),
        stack.start().map(start -> LocalDate.ofInstant(start, ZoneOffset.UTC)).orElse(null),
        stack.event(),
        stack.unit(),
        stack.thread(),
        stack.functions().stream().findFirst().orElse(null),
        stack.files().stream().findFirst().orElse(null),
        stack.functions().toArray(String[]::new),
        stack.files().toArray(String[]::new),
        stack.samples(),
        stack.weight());
  }
}
