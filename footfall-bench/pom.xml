<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.footfall</groupId>
    <artifactId>footfall-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>footfall-bench</artifactId>
  <description>Whole-process comparisons with peers. Not published.</description>

  <dependencies>
    <dependency>
      <groupId>dev.footfall</groupId>
      <artifactId>footfall-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <!-- One helper is shared with the tests, which a quick build does not compile. -->
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java</root>
                <root>${project.basedir}/../footfall-core/src/test/java</root>
              </compileSourceRoots>
              <includes>
                <include>dev/footfall/bench/*.java</include>
                <include>dev/footfall/testing/ScriptConverter.java</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
