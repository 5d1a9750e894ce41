package dev.footfall.internal.runtime.hotspot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassNamesTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        String.class,
        Map.Entry[].class,
        Object[][].class,
        boolean[].class,
        byte[].class,
        char[].class,
        short[].class,
        int[][].class,
        long[].class,
        float[].class,
        double[].class
      })
  void aClassIsNamedAsTheJdkNamesIt(Class<?> type) {
    assertThat(ClassNames.inSource(type.getName().replace('.', '/'))).isEqualTo(type.getTypeName());
  }

  @Test
  void aHiddenClassLosesItsAddress() {
    assertThat(ClassNames.inSource("[La/B$$Lambda+0x00007f3c;")).isEqualTo("a.B$$Lambda[]");
  }
}
