<!-- Stands in for the tileset that is built into Tiled. Its image is not part of any project. -->
<tileset name="AutoMap Rules" tilewidth="32" tileheight="32">
 <tile id="0"><properties><property name="MatchType" value="Negate"/></properties></tile>
 <tile id="1"><properties><property name="MatchType" value="Ignore"/></properties></tile>
 <tile id="2"><properties><property name="MatchType" value="NonEmpty"/></properties></tile>
 <tile id="3"><properties><property name="MatchType" value="Empty"/></properties></tile>
 <tile id="4"><properties><property name="MatchType" value="Other"/></properties></tile>
</tileset>
