<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="crossing" tilewidth="16" tileheight="16" tilecount="160" columns="16">
 <image source="crossing.png" width="256" height="160"/>
 <tile id="0" type="plot"/>
 <tile id="1" type="plot"/>
 <tile id="2" type="plot"/>
 <tile id="3" type="plot"/>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="130"/>
   <frame tileid="13" duration="130"/>
   <frame tileid="19" duration="130"/>
   <frame tileid="25" duration="130"/>
  </animation>
 </tile>
 <tile id="5">
  <animation>
   <frame tileid="5" duration="130"/>
   <frame tileid="14" duration="130"/>
   <frame tileid="20" duration="130"/>
   <frame tileid="26" duration="130"/>
  </animation>
 </tile>
 <tile id="6">
  <animation>
   <frame tileid="6" duration="130"/>
   <frame tileid="15" duration="130"/>
   <frame tileid="21" duration="130"/>
   <frame tileid="27" duration="130"/>
  </animation>
 </tile>
 <tile id="7">
  <animation>
   <frame tileid="7" duration="130"/>
   <frame tileid="16" duration="130"/>
   <frame tileid="22" duration="130"/>
   <frame tileid="28" duration="130"/>
  </animation>
 </tile>
 <tile id="8">
  <animation>
   <frame tileid="8" duration="130"/>
   <frame tileid="17" duration="130"/>
   <frame tileid="23" duration="130"/>
   <frame tileid="29" duration="130"/>
  </animation>
 </tile>
 <tile id="9">
  <animation>
   <frame tileid="9" duration="130"/>
   <frame tileid="18" duration="130"/>
   <frame tileid="24" duration="130"/>
   <frame tileid="30" duration="130"/>
  </animation>
 </tile>
</tileset>
