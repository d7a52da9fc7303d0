<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="cave" tilewidth="16" tileheight="16" tilecount="80" columns="16">
 <image source="cave.png" width="256" height="80"/>
 <tile id="1" probability="0.3"/>
 <tile id="6" probability="0.04"/>
 <wangsets>
  <wangset name="cave" type="corner" tile="-1">
   <wangcolor name="wall" color="#686276" tile="31" probability="1"/>
   <wangcolor name="floor" color="#967654" tile="0" probability="1"/>
   <wangtile tileid="0" wangid="0,2,0,2,0,2,0,2"/>
   <wangtile tileid="1" wangid="0,2,0,2,0,2,0,2"/>
   <wangtile tileid="2" wangid="0,2,0,2,0,2,0,2"/>
   <wangtile tileid="6" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="17" wangid="0,1,0,2,0,2,0,2"/>
   <wangtile tileid="18" wangid="0,2,0,1,0,2,0,2"/>
   <wangtile tileid="19" wangid="0,1,0,1,0,2,0,2"/>
   <wangtile tileid="20" wangid="0,2,0,2,0,1,0,2"/>
   <wangtile tileid="21" wangid="0,1,0,2,0,1,0,2"/>
   <wangtile tileid="22" wangid="0,2,0,1,0,1,0,2"/>
   <wangtile tileid="23" wangid="0,1,0,1,0,1,0,2"/>
   <wangtile tileid="24" wangid="0,2,0,2,0,2,0,1"/>
   <wangtile tileid="25" wangid="0,1,0,2,0,2,0,1"/>
   <wangtile tileid="26" wangid="0,2,0,1,0,2,0,1"/>
   <wangtile tileid="27" wangid="0,1,0,1,0,2,0,1"/>
   <wangtile tileid="28" wangid="0,2,0,2,0,1,0,1"/>
   <wangtile tileid="29" wangid="0,1,0,2,0,1,0,1"/>
   <wangtile tileid="30" wangid="0,2,0,1,0,1,0,1"/>
   <wangtile tileid="31" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
