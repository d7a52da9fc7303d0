<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="hero" tilewidth="16" tileheight="24" tilecount="1" columns="1" objectalignment="bottom">
 <image source="hero.png" width="16" height="24"/>
</tileset>
