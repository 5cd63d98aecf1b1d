<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ladle</groupId>
    <artifactId>ladle-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>dialect-postgres</artifactId>
  <description>The PostgreSQL dialect</description>

  <properties>
    <ladle.plugin.drivers>org.postgresql.Driver</ladle.plugin.drivers>
    <ladle.plugin.provides>dialect=postgres,url=jdbc:postgresql:</ladle.plugin.provides>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <exclusions>
        <exclusion><groupId>org.checkerframework</groupId><artifactId>checker-qual</artifactId></exclusion>
      </exclusions>
    </dependency>
    <!-- The compiler reads the annotations on the driver's packages; the plugin leaves them out. -->
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
