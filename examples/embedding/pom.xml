<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>embedding</artifactId>
  <version>1.0.0</version>
  <description>Programs that use Ladle as a library</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <ladle.version>0.2.0</ladle.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-core</artifactId>
      <version>${ladle.version}</version>
    </dependency>
    <!-- One for each database. Each brings its driver. -->
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>dialect-postgres</artifactId>
      <version>${ladle.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>dialect-mysql</artifactId>
      <version>${ladle.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.ladle</groupId>
      <artifactId>framework-testkit</artifactId>
      <version>${ladle.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>embedding</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <proc>none</proc>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
      <!-- So that a program runs with: java -cp 'target/embedding.jar:target/lib/*' CLASS -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
